package redact

import "reflect"

// Value redacts every exported string that is reachable from pointer, except in
// fields tagged `redact:"-"`. A []string is taken as consecutive lines. Only the
// pointed-to value is assigned: a slice, map or pointer that holds a credential
// is replaced by a copy, so data that is shared with others is never modified.
func (r *Redactor) Value(pointer any) {
	target := reflect.ValueOf(pointer).Elem()
	w := walker{redactor: r, visited: map[visitKey]reflect.Value{}}
	if redacted := w.redactValue(target); redacted.IsValid() {
		target.Set(redacted)
	}
}

type visitKey struct {
	pointerType reflect.Type
	address     uintptr
}

// walker copies values with their strings redacted. Its methods return the zero
// reflect.Value if nothing changed.
type walker struct {
	redactor *Redactor
	// visited ends cycles, and gives equal pointers equal copies.
	visited map[visitKey]reflect.Value
}

func (w *walker) redactValue(v reflect.Value) reflect.Value {
	switch v.Kind() {
	case reflect.String:
		if redacted := w.redactor.Text(v.String()); redacted != v.String() {
			return reflect.ValueOf(redacted).Convert(v.Type())
		}
	case reflect.Interface:
		if !v.IsNil() {
			return w.redactValue(v.Elem())
		}
	case reflect.Pointer:
		return w.redactPointer(v)
	case reflect.Struct:
		return w.redactStruct(v)
	case reflect.Slice, reflect.Array:
		return w.redactSequence(v)
	case reflect.Map:
		return w.redactMap(v)
	default:
	}
	return reflect.Value{}
}

func (w *walker) redactPointer(v reflect.Value) (result reflect.Value) {
	key := visitKey{v.Type(), v.Pointer()}
	if result, isVisited := w.visited[key]; isVisited || v.IsNil() {
		return result
	}
	w.visited[key] = reflect.Value{}
	if redacted := w.redactValue(v.Elem()); redacted.IsValid() {
		result = reflect.New(v.Type().Elem())
		result.Elem().Set(redacted)
		w.visited[key] = result
	}
	return result
}

func (w *walker) redactStruct(v reflect.Value) (result reflect.Value) {
	for i := range v.NumField() {
		w.redactField(v, i, func() reflect.Value {
			if !result.IsValid() {
				result = reflect.New(v.Type()).Elem()
				result.Set(v)
			}
			return result
		})
	}
	return result
}

// redactField redacts field index of v into the struct that getCopy returns.
func (w *walker) redactField(v reflect.Value, index int, getCopy func() reflect.Value) {
	field := v.Field(index)
	if field.CanInterface() {
		if redacted := w.redactValue(field); redacted.IsValid() && v.Type().Field(index).Tag.Get("redact") != "-" {
			getCopy().Field(index).Set(redacted)
		}
		return
	}
	// An embedded struct of an unexported type cannot be assigned, but its exported fields can.
	if field.Kind() == reflect.Struct && v.Type().Field(index).Anonymous {
		for i := range field.NumField() {
			w.redactField(field, i, func() reflect.Value { return getCopy().Field(index) })
		}
	}
}

func (w *walker) redactSequence(v reflect.Value) (result reflect.Value) {
	if v.Len() == 0 || v.Type().Elem().Kind() <= reflect.Complex128 {
		return result
	}
	if lines, isLines := reflect.TypeAssert[[]string](v); isLines {
		if redacted := w.redactor.Lines(lines); &redacted[0] != &lines[0] {
			return reflect.ValueOf(redacted)
		}
		return result
	}
	for i := range v.Len() {
		redacted := w.redactValue(v.Index(i))
		if !redacted.IsValid() {
			continue
		}
		if !result.IsValid() {
			result = reflect.New(v.Type()).Elem()
			if v.Kind() == reflect.Slice {
				result.Set(reflect.MakeSlice(v.Type(), v.Len(), v.Len()))
			}
			reflect.Copy(result, v)
		}
		result.Index(i).Set(redacted)
	}
	return result
}

func (w *walker) redactMap(v reflect.Value) reflect.Value {
	result, isChanged := reflect.MakeMapWithSize(v.Type(), v.Len()), false
	for key, element := range v.Seq2() {
		if redacted := w.redactValue(key); redacted.IsValid() {
			key, isChanged = redacted, true
		}
		if redacted := w.redactValue(element); redacted.IsValid() {
			element, isChanged = redacted, true
		}
		result.SetMapIndex(key, element)
	}
	if !isChanged {
		return reflect.Value{}
	}
	return result
}
