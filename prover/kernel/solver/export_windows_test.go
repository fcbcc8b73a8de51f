package solver

var StartConfined = startConfined
