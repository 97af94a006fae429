(call_expression function: (qualified_identifier name: [
  (identifier) @call
  (qualified_identifier name: (identifier) @call)]))
(template_function name: (identifier) @call)
(template_method name: (field_identifier) @call)
(base_class_clause [
  (type_identifier) @inherit
  (template_type name: (_) @inherit)
  (qualified_identifier name: (type_identifier) @inherit)])
