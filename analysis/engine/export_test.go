package engine

func (e *Engine) CachedResults() int {
	e.cache.results.mu.Lock()
	defer e.cache.results.mu.Unlock()
	return e.cache.results.entries.Len()
}

func (c *Check) IsSurveyed() bool {
	_, cached := c.Engine.cache.surveys.Get(c.Units[0].surveyKey)
	return cached
}
