extends Button
## The host's own battle: strike often enough before the time is up.

const SECONDS := 3.0

var _foes := 0
var _strength := 0


func fight(ours: int, theirs: int) -> bool:
	_foes = theirs
	_strength = ours
	text = "Strike! %d riders" % _foes
	show()
	grab_focus()
	await get_tree().create_timer(SECONDS).timeout
	hide()
	return _foes == 0


func _pressed() -> void:
	_foes = maxi(0, _foes - _strength)
	text = "Strike! %d riders" % _foes
