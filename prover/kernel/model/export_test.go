package model

var DifferInEffect = differInEffect
