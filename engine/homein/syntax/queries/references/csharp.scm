(invocation_expression function: [
  (identifier) @call
  (generic_name (identifier) @call)
  (member_access_expression name: [(identifier) @call (generic_name (identifier) @call)])])
(member_binding_expression name: (identifier) @call)
(object_creation_expression type: [(identifier) @call (generic_name (identifier) @call)])
(base_list [(identifier) @inherit (generic_name (identifier) @inherit) (qualified_name name: (identifier) @inherit)])
(generic_name (identifier) @use)
(type_argument_list (identifier) @use)
(nullable_type type: (identifier) @use)
(variable_declaration type: (identifier) @use)
(parameter type: (identifier) @use)
(property_declaration type: (identifier) @use)
(method_declaration returns: (identifier) @use)
(attribute name: (identifier) @use)

(using_directive [(identifier) (qualified_name)] @source .) @import
