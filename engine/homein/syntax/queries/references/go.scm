(call_expression function: [(identifier) @call (selector_expression field: (_) @call)])
(type_identifier) @use
(field_declaration !name type: [(type_identifier) @inherit (qualified_type name: (_) @inherit)])

(import_declaration) @import
(import_spec path: (_) @source) @import
