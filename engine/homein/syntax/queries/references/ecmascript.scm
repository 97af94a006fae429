(call_expression function: [(identifier) @call (member_expression property: (property_identifier) @call)])
(new_expression constructor: [(identifier) @call (member_expression property: (_) @call)])

(import_statement source: (string) @source) @import
(import_statement (import_clause (named_imports (import_specifier name: (_) @member))) source: (string) @source) @import
(export_statement source: (string) @source) @import
(export_statement (export_clause (export_specifier name: (_) @member)) source: (string) @source) @import
(call_expression function: (import) arguments: (arguments . (string) @source)) @import
(call_expression function: (identifier) @_f arguments: (arguments . (string) @source) (#eq? @_f "require")) @import
(variable_declarator
  name: (object_pattern [(shorthand_property_identifier_pattern) @member (pair_pattern key: (_) @member)])
  value: (call_expression function: (identifier) @_f arguments: (arguments . (string) @source))
  (#eq? @_f "require")) @import
