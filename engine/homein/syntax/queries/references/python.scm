(call function: [(identifier) @call (attribute attribute: (identifier) @call)])
(decorator [(identifier) @call (attribute attribute: (identifier) @call)])
(class_definition superclasses: (argument_list [
  (identifier) @inherit
  (attribute attribute: (identifier) @inherit)
  (subscript value: (identifier) @inherit)]))
(type [
  (identifier) @use
  (attribute attribute: (identifier) @use)
  (generic_type (identifier) @use)
  (binary_operator (identifier) @use)])

(import_statement name: [(dotted_name) @source (aliased_import name: (dotted_name) @source)]) @import
(import_from_statement module_name: (_) @source [
  name: (dotted_name) @member
  (aliased_import name: (dotted_name) @member)
  (wildcard_import) @member]) @import
(future_import_statement) @import
