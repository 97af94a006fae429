(call target: [(identifier) @call (dot right: (identifier) @call)])
(binary_operator operator: "|>" right: (identifier) @call)
(dot left: (alias) @use)
(struct (alias) @use)

(call
  target: (identifier) @_f
  (arguments . [(alias) (dot)] @tree)
  (#any-of? @_f "alias" "import" "require" "use")) @import
