ONE_EXIT("d/croft/byre", "in",
    "The yard",
    "Mud, and a well.\n", 1)
