(call_expression function: [(identifier) @call (field_expression field: (_) @call)])
(generic_function function: [(identifier) @call (field_expression field: (_) @call)])
(type_identifier) @use
(extends_clause [(type_identifier) @inherit (generic_type type: (type_identifier) @inherit)])

(import_declaration) @import @tree
