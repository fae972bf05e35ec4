package schema

// Gateway API's routes as of v1.6, with the fields of the experimental channel.
// Its Go types would be one more module for all who import the library.

const backendReference = "group kind name namespace port"

func gatewayRoute(leaves string, rule *node) *node {
	return object("useDefaultGateways "+leaves, members{
		"parentRefs": list(object("group kind name namespace port sectionName", nil)),
		"rules":      list(rule),
	})
}

func connectionRule() *node {
	return object("name", members{"backendRefs": list(object(backendReference+" weight", nil))})
}

func requestRule(leaves string, match, filter *node) *node {
	return object("name sessionPersistence "+leaves, members{
		"matches":     list(match),
		"filters":     list(filter),
		"backendRefs": list(object(backendReference+" weight", members{"filters": list(filter)})),
	})
}

func valueTests() *node { return list(object("type name value", nil)) }

func httpRoute() *node {
	match := object("method", members{"path": object("type value", nil), "headers": valueTests(), "queryParams": valueTests()})
	path, filter := members{"path": object("type replaceFullPath replacePrefixMatch", nil)}, commonFilter()
	filter.fields["requestRedirect"] = object("scheme hostname port statusCode", path)
	filter.fields["urlRewrite"] = object("hostname", path)
	filter.fields["cors"] = object("allowOrigins allowCredentials allowMethods allowHeaders exposeHeaders maxAge", nil)
	filter.fields["externalAuth"] = nil
	rule := requestRule("retry", match, filter)
	rule.fields["timeouts"] = object("request backendRequest", nil)
	return gatewayRoute("hostnames", rule)
}

func grpcRoute() *node {
	match := object("", members{"method": object("type service method", nil), "headers": valueTests()})
	return gatewayRoute("hostnames", requestRule("", match, commonFilter()))
}

func commonFilter() *node {
	headers := list(object("name value", nil))
	modifier := object("remove", members{"set": headers, "add": headers})
	return object("type", members{
		"requestHeaderModifier":  modifier,
		"responseHeaderModifier": modifier,
		"requestMirror":          object("percent", members{"backendRef": object(backendReference, nil), "fraction": object("numerator denominator", nil)}),
		"extensionRef":           object("group kind name", nil),
	})
}
