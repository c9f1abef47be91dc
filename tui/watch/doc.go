// Package watch tells the app when the workspace's Markdown files or logs change on disk. Start
// with New, and Run it for as long as the app lives.
package watch
