(call_expression function: [
  (identifier) @call
  (field_expression field: (field_identifier) @call)
  (scoped_identifier name: (identifier) @call)])
(generic_function function: [
  (identifier) @call
  (field_expression field: (field_identifier) @call)
  (scoped_identifier name: (identifier) @call)])
(macro_invocation macro: [(identifier) @call (scoped_identifier name: (identifier) @call)])
(scoped_identifier path: (identifier) @use (#match? @use "^[A-Z]"))
(type_identifier) @use
(impl_item trait: [
  (type_identifier) @inherit
  (scoped_type_identifier name: (_) @inherit)
  (generic_type type: (type_identifier) @inherit)])

(use_declaration argument: (_) @tree) @import
(extern_crate_declaration name: (_) @source) @import
((mod_item name: (_) @source !body) @import (#set! prefix "self::"))
