(function_call name: [
  (identifier) @call
  (dot_index_expression field: (_) @call)
  (method_index_expression method: (_) @call)])

(function_call name: (identifier) @_f arguments: (arguments . (string content: (_) @source)) (#eq? @_f "require")) @import
