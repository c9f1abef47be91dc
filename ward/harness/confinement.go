package harness

// Confinement is what a harness needs in order to run under `familiar run`.
type Confinement struct {
	Homes []Home
	// Credentials are the environment variables with which it logs in, as a word list. A name may hold a *.
	Credentials string
	// Worktrees is the folder of a project in which it makes git worktrees.
	Worktrees string
	// ProjectFiles configure it from the top of a project, as its HookFiles do, and stay read-only.
	ProjectFiles []string
	// Creates has the files that it insists on making where it may not, with their content. They
	// are relative to the starting folder, and are made for it if their own folder exists.
	Creates map[string]string
	// MountPoints are folders that its own sandbox needs in the starting folder.
	MountPoints []string
	// RootWarning says what it cannot do when it is confined as root.
	RootWarning string
}

// modelKeys are the Credentials of a harness that can use any provider's models.
const modelKeys = `ANTHROPIC_* OPENAI_* AZURE_OPENAI_* GEMINI_API_KEY GOOGLE_API_KEY GOOGLE_GENERATIVE_AI_API_KEY
	OPENROUTER_API_KEY AI_GATEWAY_API_KEY AWS_BEARER_TOKEN_BEDROCK CEREBRAS_API_KEY DEEPSEEK_API_KEY GROQ_API_KEY
	FIREWORKS_API_KEY MINIMAX_API_KEY MISTRAL_API_KEY MOONSHOT_API_KEY OLLAMA_API_KEY TOGETHER_API_KEY XAI_API_KEY
	ZAI_API_KEY`

// Confinement returns what the harness needs inside the sandbox.
func (h Harness) Confinement() Confinement { return h.definition.confinement() }

// Home is a folder in which a harness keeps both configuration and state.
//
// Harnesses create locks and databases at the top of it, so it cannot be read-only. Nor can it
// be writable, or a configuration file could be created there, and would lose its mount at the
// person's next save. So a private folder takes its place, and the lists say what of the real one
// appears in it. A name that ends in / is a folder. Any other name is private to confined runs.
type Home struct {
	// Folder is relative to the person's home, unless the environment variable Variable names another.
	Folder, Variable string
	// VariableIsHome means that Variable stands for the person's home, and not for Folder.
	VariableIsHome bool
	// SetsVariable means that Variable is set inside, even if it is not outside.
	SetsVariable bool
	// OnlyState means that the folder has no configuration, so the real one is writable.
	OnlyState bool

	// Config is read-only, and cannot be created where it is missing.
	Config []string
	// State is the real thing, writable.
	State []string
	// Copied is state that the harness replaces by rename, which a mount would refuse.
	Copied []string
}
