// Package setup puts an agent under the ward. connect and disconnect change a harness's settings,
// and share wiring.go; run starts an agent confined. Start with connect.go.
package setup
