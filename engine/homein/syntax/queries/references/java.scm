(method_invocation name: (_) @call)
(method_invocation object: (identifier) @use (#match? @use "^[A-Z].*[a-z]"))
(method_reference "::" (identifier) @call)
(object_creation_expression type: [(type_identifier) @call (generic_type (type_identifier) @call)])
(type_identifier) @use
(marker_annotation name: (identifier) @use)
(annotation name: (identifier) @use)
(superclass [(type_identifier) @inherit (generic_type (type_identifier) @inherit)])
(type_list [(type_identifier) @inherit (generic_type (type_identifier) @inherit)])

(import_declaration) @import @tree
