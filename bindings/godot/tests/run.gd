extends Node
## Runs every `test_` function. The folder that `.ci/story` wrote is given after `--`.

const SUITES: Array[GDScript] = [
	preload("playing.gd"), preload("host_calls.gd"), preload("faults.gd"), preload("demo.gd")
]


func _ready() -> void:
	await get_tree().process_frame
	var failures := 0
	for script in SUITES:
		for method in script.get_script_method_list():
			if not method.name.begins_with("test_"):
				continue
			var suite: Node = script.new()
			add_child(suite)
			await suite.call(method.name)
			var has_passed: bool = suite.checks > 0 and suite.failures == 0
			print("ok     " if has_passed else "FAILED ", method.name)
			failures += 0 if has_passed else 1
			suite.free()
	print("%d failed" % failures)
	get_tree().quit(1 if failures else 0)
