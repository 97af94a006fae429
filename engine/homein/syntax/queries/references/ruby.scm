(call method: (identifier) @call)
(constant) @use
(superclass [(constant) @inherit (scope_resolution name: (_) @inherit)])
(call
  method: (identifier) @_macro
  arguments: (argument_list [(constant) @inherit (scope_resolution name: (_) @inherit)])
  (#any-of? @_macro "include" "extend" "prepend"))

(call
  method: (identifier) @_f
  arguments: (argument_list (string . (string_content) @source .))
  (#any-of? @_f "require" "autoload")) @import
((call method: (identifier) @_f arguments: (argument_list (string . (string_content) @source .))) @import
  (#eq? @_f "require_relative")
  (#set! prefix "./"))
