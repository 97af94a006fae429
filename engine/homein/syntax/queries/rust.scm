[(line_comment) (block_comment)] @comment
(attribute_item) @attribute

(function_item name: (_) @name) @function
(function_signature_item name: (_) @name) @declaration
(struct_item name: (_) @name) @class
(union_item name: (_) @name) @class
(enum_item name: (_) @name) @type
(trait_item name: (_) @name) @type
(type_item name: (_) @name) @type
(associated_type name: (_) @name) @type
(impl_item type: (_) @name) @extension
(mod_item name: (_) @name body: (_)) @namespace
(macro_definition name: (_) @name) @macro
(const_item name: (_) @name) @variable
(static_item name: (_) @name) @variable
(field_declaration name: (_) @name) @variable
(enum_variant name: (_) @name) @variable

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
