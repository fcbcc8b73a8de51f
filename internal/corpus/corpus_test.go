package corpus

import (
	"encoding/json"
	"testing"
	"testing/fstest"
)

func TestLoadGivesEveryScriptACase(t *testing.T) {
	for _, entry := range Load(t) {
		if len(entry.Cases) == 0 {
			t.Errorf("%s has no case", entry.Name)
		}
	}
}

func TestCasesOverrideSharedInputs(t *testing.T) {
	entry, err := read(fstest.MapFS{
		"a.num": {},
		"a.num.specs.json": {Data: []byte(`{
			"variables": {"x": "1", "y": "2"},
			"balances": [{"account": "a", "asset": "USD", "amount": 1}, {"account": "a", "asset": "USD", "color": "RED", "amount": 2}],
			"metadata": [{"account": "a", "key": "k", "value": "old"}],
			"testCases": [{
				"it": "overrides",
				"variables": {"y": "3"},
				"balances": [{"account": "a", "asset": "USD", "amount": 99999999999999999999}],
				"metadata": [{"account": "a", "key": "k", "value": "new"}, {"account": "a", "key": "k", "scope": "s", "value": "scoped"}]
			}]
		}`)},
	}, "a.num")
	if err != nil {
		t.Fatal(err)
	}
	got, err := json.Marshal(entry.Cases)
	want := `[{"Name":"overrides","Input":{"variables":{"x":"1","y":"3"},` +
		`"balances":[{"account":"a","asset":"USD","amount":99999999999999999999},{"account":"a","asset":"USD","amount":2,"color":"RED"}],` +
		`"metadata":[{"account":"a","key":"k","value":"new"},{"account":"a","key":"k","value":"scoped","scope":"s"}]}}]`
	if err != nil || string(got) != want {
		t.Errorf("got  %s, %v\nwant %s", got, err, want)
	}
}
