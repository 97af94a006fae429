(call_expression function: [(identifier) @call (field_expression field: (field_identifier) @call)])
(type_identifier) @use

(preproc_include path: [(string_literal) (system_lib_string)] @source) @import
