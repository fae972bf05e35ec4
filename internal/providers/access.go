package providers

// Access is how a metric reaches its server, in the fields that providers share.
type Access struct {
	Insecure bool
	Headers  []struct{ Key, Value string }

	Authentication struct {
		BasicAuth struct{ Username, Password string }
		OAuth2    OAuth2
		SigV4     SigV4
	}
}

// OAuth2 is a client's credentials.
type OAuth2 struct {
	TokenURL, ClientID, ClientSecret string
	Scopes                           []string
}

// IsSet reports whether there are any.
func (o *OAuth2) IsSet() bool { return o.TokenURL+o.ClientID+o.ClientSecret != "" }

// SigV4 says as whom to sign for Amazon's managed Prometheus. The zero value asks for no signature.
type SigV4 struct{ Region, Profile, RoleARN string }

func (a *Access) mistake() *Mistake {
	auth := &a.Authentication
	switch {
	case auth.SigV4 != (SigV4{}) && (auth.OAuth2.IsSet() || auth.BasicAuth.Username+auth.BasicAuth.Password != ""):
		return &Mistake{"authentication", "has sigv4 and another kind, which share one header", "keep one"}
	case !auth.OAuth2.IsSet():
		return nil
	case auth.OAuth2.ClientID == "":
		return &Mistake{"authentication.oauth2.clientId", "is empty", "give it"}
	}
	return checkURL("authentication.oauth2.tokenUrl", auth.OAuth2.TokenURL)
}
