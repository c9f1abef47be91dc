package decide

import (
	"context"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/model"
	"familiar/ward/wire"
)

func anyItem(model.Item) bool { return true }

func waitingIDs(wanted func(model.Item) bool) cli.Completer {
	return func(ctx context.Context, person wire.Caller) (ids []cobra.Completion) {
		now, _ := wire.Overview.Call(ctx, person, wire.None{})
		for _, item := range now.Items {
			if wanted(item) {
				ids = append(ids, cli.Completion(item.ID, item.Title))
			}
		}
		return ids
	}
}
