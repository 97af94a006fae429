(comment) @comment

(method name: (_) @name) @function
(singleton_method name: (_) @name) @function
(class name: (_) @name) @class
(module name: (_) @name) @module
(assignment left: [(constant) (class_variable)] @name) @variable
(call
  method: (identifier) @_macro
  arguments: (argument_list (simple_symbol) @name)
  (#any-of? @_macro "attr_reader" "attr_writer" "attr_accessor")) @variable
(call
  method: (identifier) @_runner
  arguments: (argument_list . (_) @name)
  block: (_)
  (#any-of? @_runner "describe" "context" "shared_examples")) @suite
(call
  method: (identifier) @_runner
  arguments: (argument_list . (string) @name)
  block: (_)
  (#any-of? @_runner "it" "test" "specify")) @test
