(call_expression . (simple_identifier) @call)
(call_expression . (navigation_expression suffix: (navigation_suffix suffix: (simple_identifier) @call)))
(type_identifier) @use
(inheritance_specifier (user_type (type_identifier) @inherit))

(import_declaration (identifier) @source) @import
