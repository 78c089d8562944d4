right: ""
wrong: ""
