package mcp

import (
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// plainSchema describes a tool's arguments in the subset that every model's API takes. Gemini's refuses
// a list of types, and some that follow OpenAI's refuse an object that has no `properties`.
func plainSchema[In any]() *jsonschema.Schema {
	schema, err := jsonschema.For[In](nil)
	if err != nil {
		panic(err) // the types are ours, and the SDK does the same
	}
	simplify(schema)
	return schema
}

func simplify(schema *jsonschema.Schema) {
	if at := slices.IndexFunc(schema.Types, func(name string) bool { return name != "null" }); at >= 0 {
		schema.Type = schema.Types[at]
		schema.Types = nil
	}
	if schema.Type == "object" && schema.Properties == nil {
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	for _, property := range schema.Properties {
		simplify(property)
	}
	if schema.Items != nil {
		simplify(schema.Items)
	}
}
