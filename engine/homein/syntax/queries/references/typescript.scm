(type_identifier) @use
(extends_clause value: [(identifier) @inherit (member_expression property: (_) @inherit)])
(implements_clause [(type_identifier) @inherit (generic_type name: (type_identifier) @inherit)])
(extends_type_clause type: [(type_identifier) @inherit (generic_type name: (type_identifier) @inherit)])

(import_require_clause source: (string) @source) @import
