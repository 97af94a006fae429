[(line_comment) (block_comment)] @comment

(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
(annotation_type_declaration name: (_) @name) @type
(method_declaration name: (_) @name) @function
(constructor_declaration name: (_) @name) @function
(compact_constructor_declaration name: (_) @name) @function
(annotation_type_element_declaration name: (_) @name) @declaration
(field_declaration declarator: (variable_declarator name: (_) @name)) @variable
(constant_declaration declarator: (variable_declarator name: (_) @name)) @variable
(enum_constant name: (_) @name) @variable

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
