(call_expression function: [(identifier) @call (field_expression member: (identifier) @call)])
(parameter type: [(identifier) @use (pointer_type (identifier) @use)])
(container_field type: (identifier) @use)
(function_declaration type: (identifier) @use)
(variable_declaration type: (identifier) @use)
(struct_initializer . (identifier) @use)

(builtin_function (builtin_identifier) @_f (arguments (string (string_content) @source)) (#eq? @_f "@import")) @import
