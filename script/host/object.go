package host

import (
	"slices"

	"github.com/numprove/numprove/script/schema"
)

// readSchema finds a ledger's schema among the objects of JavaScript, and names the scripts after its templates.
func (contents *Contents) readSchema(c *code, found []*candidate) []*candidate {
	if !c.hasGenerics || !c.isUnderstood || found == nil {
		return found
	}
	for _, i := range c.uses["transactions"] {
		if opener := c.at(i).parent; c.at(opener).is("{") && !c.isBlock(opener) && c.at(i-1).is("{", ",") {
			r := &objectReader{code: c, found: found, scripts: map[int]*candidate{}}
			root := r.value(c.whole(opener), nil)
			if len(r.scripts) == 0 {
				continue
			} else if contents.Schema != nil {
				at := c.span(one(i))
				return append(
					found,
					&candidate{span: at, unread: unread(at, "a file holds one schema, and this is a second: move it")},
				)
			}
			contents.Schema, contents.Problems = schema.OfObject(c.file, root)
			found = r.templates(contents.Schema)
		}
	}
	return found
}

// objectReader turns an object into the values of a schema.
type objectReader struct {
	*code
	found, unread []*candidate
	// scripts has that of each template, by the offset of its name.
	scripts map[int]*candidate
	// steps bounds the work on constants that refer to each other.
	steps int
}

// resolved looks through parentheses, casts, `Object.freeze` and the file's constants.
func (r *objectReader) resolved(e expr) expr {
	for r.steps++; r.steps < schema.MaxKeys; r.steps++ {
		v := r.variableAt(e.first)
		if inner, _ := r.kept(e); !inner.isEmpty() && r.texts(e) == nil {
			e = inner
		} else if e.isSingle() && v != nil && len(v.writes) == 1 && v.writes[0].sign == "=" &&
			r.isConstant(v.writes[0].at) {
			e = v.writes[0].value
		} else {
			return e
		}
	}
	return expr{}
}

func (r *objectReader) refuse(e expr, keys []schema.Value) schema.Value {
	at := r.span(e)
	next := &candidate{
		span:   at,
		unread: unread(at, "this part of the schema is computed, so it is not known: write it out in this file"),
	}
	if len(keys) > 0 {
		next.name, next.nameSpan = keys[min(1, len(keys)-1)].Text, keys[min(1, len(keys)-1)].Span
	}
	r.unread = append(r.unread, next)
	return schema.Value{Span: at, Kind: schema.Unknown}
}

// value reads an expression that lies under some keys.
func (r *objectReader) value(written expr, keys []schema.Value) schema.Value {
	e := r.resolved(written)
	switch texts := r.texts(e); {
	case len(keys) == 3 && keys[0].Text == "transactions" && keys[2].Text == "script":
		if at := slices.IndexFunc(r.found, func(c *candidate) bool {
			return c.root == written || c.root == e
		}); at >= 0 {
			r.scripts[keys[1].Start] = r.found[at]
			return schema.Value{Span: r.span(written), Kind: schema.Unknown}
		}
	case len(keys) == 1 && keys[0].Text != "transactions" && keys[0].Text != "chart",
		len(keys) == 3 && keys[0].Text == "transactions" && keys[2].Text != "runtime":
		return schema.Value{Span: r.span(written), Kind: schema.Unknown}
	case len(texts) == 1 && texts[0].holes == nil:
		at := r.span(e)
		if len(texts[0].bytes) > 0 {
			at = r.file.Span(int(texts[0].origins[0].Start), int(texts[0].origins[len(texts[0].bytes)-1].End))
		}
		return schema.Value{Span: at, Kind: schema.Text, Text: string(texts[0].bytes)}
	case r.at(e.first).is("{") && r.whole(e.first) == e && len(keys) <= schema.MaxNesting:
		return r.object(e, keys)
	}
	return r.refuse(written, keys)
}

func (r *objectReader) object(e expr, keys []schema.Value) schema.Value {
	object := schema.Value{Span: r.span(one(e.first)), Kind: schema.Object}
	set := func(field schema.Field) {
		object.Fields = append(
			slices.DeleteFunc(object.Fields, func(f schema.Field) bool { return f.Key.Text == field.Key.Text }),
			field,
		)
	}
	for _, item := range r.items(r.inside(e.first)) {
		name, value := r.keyed(item)
		if name == "" && item.isSingle() {
			name = r.at(item.first).spelling
		}
		key := schema.Value{Span: r.at(item.first).Span, Kind: schema.Text, Text: name}
		switch {
		case r.at(item.first).is("..."):
			spread := r.value(expr{item.first + 1, item.end}, keys)
			for _, field := range spread.Fields {
				set(field)
			}
			object.IsPartial = object.IsPartial || spread.IsPartial || spread.Kind != schema.Object
		case name == "" || name == anyItem:
			r.refuse(item, keys)
			object.IsPartial = true
		default:
			set(schema.Field{Key: key, Value: r.value(value, append(slices.Clip(keys), key))})
		}
	}
	return object
}

// templates gives the file's scripts, of which those in the schema are now named after their templates.
func (r *objectReader) templates(read *schema.Schema) []*candidate {
	all := slices.Clone(r.found)
	for _, template := range read.Templates {
		if script := r.scripts[template.NameSpan.Start]; script != nil {
			named := *script
			named.name, named.nameSpan, named.template = template.Name, template.NameSpan, &template
			all = append(slices.DeleteFunc(all, func(c *candidate) bool { return c == script }), &named)
		}
	}
	return append(all, r.unread...)
}
