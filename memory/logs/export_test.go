package logs

var ParseHead = parseHead
