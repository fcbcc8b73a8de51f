package props

import "github.com/numprove/numprove/source"

// Check gives a block's spec even after errors, which CheckFile withholds.
func Check(block *Block, env *Env) (*Spec, []source.Diagnostic) {
	c := &checker{spec: newSpec(env), clashing: clashes{}}
	c.clashing.within(&c.report, namesOf(block))
	c.declare(block)
	return c.spec, c.sorted()
}
