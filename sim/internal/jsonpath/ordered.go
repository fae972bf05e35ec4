package jsonpath

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
)

// ordered returns a tree that client-go walks the same way every time. It visits
// a map in random order but a struct field by field, so each map becomes a struct
// whose JSON tags are the sorted keys.
func ordered(value any) any {
	switch value := value.(type) {
	case map[string]any:
		names := slices.Sorted(maps.Keys(value))
		fields := make([]reflect.StructField, len(names))
		for i, name := range names {
			fields[i] = reflect.StructField{Name: "JSONMember" + strconv.Itoa(i), Type: reflect.TypeFor[any](), Tag: reflect.StructTag("json:" + strconv.Quote(name))}
		}
		members := reflect.New(reflect.StructOf(fields)).Elem()
		for i, name := range names {
			members.Field(i).Set(reflect.ValueOf(new(ordered(value[name]))).Elem())
		}
		return members.Interface()
	case []any:
		if len(value) == 0 {
			// client-go's [*] skips a nil pointer, but at an empty list it drops all later lists too.
			return (*[]any)(nil)
		}
		return each(value, ordered)
	}
	return value
}

// plain undoes ordered.
func plain(value any) any {
	switch value := value.(type) {
	case *[]any:
		return []any{}
	case []any:
		return each(value, plain)
	}
	if reflect.ValueOf(value).Kind() != reflect.Struct {
		return value
	}
	members := map[string]any{}
	for field, member := range reflect.ValueOf(value).Fields() {
		members[field.Tag.Get("json")] = plain(member.Interface())
	}
	return members
}

func each(list []any, convert func(any) any) []any {
	converted := make([]any, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}
