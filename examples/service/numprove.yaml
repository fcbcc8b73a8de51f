runtime: interpreter
