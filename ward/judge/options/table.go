package options

// commonOptions is assumed of a program that optionsOf does not know.
const commonOptions = "f,force r,R,recursive y,yes"

// optionsOf describes the options that matter. Spellings of one option are joined by
// commas, its one name last; "=" marks a value, and "?" one that must be attached.
// A leading "+" means that the first operand ends the options; a leading "-", that
// long options take one dash.
func optionsOf(program string) string {
	switch program {
	case "rm":
		return "r,R,recursive f,force d,dir"
	case "cp", "mv", "ln":
		return "r,R,recursive a,archive f,force l,link s,symbolic-link,symbolic " +
			"t,target-directory= T,no-target-directory S,suffix= n,no-dereference parents " +
			"exchange"
	case "install":
		return "d,directory t,target-directory= T,no-target-directory m,mode= o,owner= g,group= S,suffix="
	case "rsync", "scp":
		return "r,recursive a,archive n,dry-run e,rsh= i= exclude= include= filter= " +
			"del,delete-after,delete-before,delete-during,delete-excluded,delete " +
			"remove-source-files log-file="
	case "chmod", "chown", "chgrp", "chattr", "chflags", "setfacl", "xattr":
		return "R,recursive reference="
	case "mkdir":
		return "m,mode="
	case "touch", "truncate", "shred":
		return "r,reference= s,size= d,date= t= n,iterations="
	case "sed":
		return "I,i,in-place? e,expression= f,file= l="
	case "awk":
		return "F= v= f,file= e,source= i,include="
	case "tar":
		return "x,get,extract c,create r,u,update,append t,list f,file= C,directory= O,to-stdout " +
			"T,files-from= X= exclude= strip-components= xform,transform= remove-files"
	case "unzip":
		return "d= x= P= l,t,p,Z,v,c,list j n"
	case "zip":
		return "m,move x,exclude= r,recursive"
	case "gzip", "gunzip", "bzip2", "bunzip2", "xz", "unxz", "zstd", "unzstd":
		return "c,to-stdout,stdout k,keep d,uncompress,decompress l,t,test,list r,recursive " +
			"o,output= S,suffix="
	case "curl":
		return "o,output= output-dir= O,remote-name D,dump-header= c,cookie-jar= X,request= " +
			"H,header= d,data-binary,data-raw,data-urlencode,json,data= F,form= " +
			"T,upload-file= u,user= A= e= m= w= x= b= K= k,insecure"
	case "wget":
		return "O,output-document= P,directory-prefix= o,a,append-output,output-file= post-file= " +
			"header= U= T= t="
	case "patch":
		return "p,strip= i,input= o,output= d,directory= r= B= z= F= dry-run"
	case "grep", "egrep", "fgrep":
		return "e,regexp= f,file= A,after-context= B,before-context= C,context= m,max-count= d= " +
			"include= exclude= exclude-dir= l,files-with-matches v,invert-match i,ignore-case " +
			"F,fixed-strings r,R,recursive"
	case "rg", "ag":
		return "e,regexp= f,file= A,after-context= B,before-context= C,context= m,max-count= " +
			"d,max-depth= g,iglob,glob= t,type= T= sort= color= r,replace= pre= files " +
			"l,files-with-matches v,invert-match i,ignore-case F,fixed-strings"
	case "head", "tail":
		return "n,lines= c,bytes="
	case "sort", "shuf", "iconv":
		return "o,output= k= t= S= T= compress-program="
	case "cut", "uniq":
		return "d? f= c? s? w="
	case "fd":
		return "e,extension= t,type= d,max-depth= E,exclude="
	case "xxd":
		return "l= s= c= g="
	case "base64":
		return "D,d,decode o,output= w="
	case "jq", "yq":
		return "i,inplace,in-place f,from-file= o="
	case "find", "go", "gofmt", "terraform", "sqlite3", "java", "ffmpeg":
		return "-"
	case "openssl":
		return "-in="
	case "kill":
		return "-KILL,SIGKILL,9"
	case "pkill", "pgrep", "killall":
		return "f,full x,exact v,inverse u,U,uid,user,euid= signal= P= g= G= t= s= r,regexp"
	case "sudo", "doas", "pkexec":
		return "+u,user= g,group= p,prompt= C= D,chdir= h= R= r= t= T= U= i,s,login,shell e,edit " +
			"l,v,k,K,V,list"
	case "su", "runuser", "script":
		return "c,command= s= u= g="
	case "env":
		return "+u,unset= C,chdir= S,split-string= P="
	case "timeout":
		return "+s,signal= k,kill-after="
	case "nice", "ionice", "stdbuf", "exec", "chrt", "caffeinate":
		return "+n,adjustment= c,class= i= o= e= a="
	case "time", "strace", "ltrace":
		return "+f o,output= e= p= s= format="
	case "watch":
		return "+n,interval= x,exec"
	case "flock":
		return "+w,timeout= E= c,command="
	case "xargs":
		return "+I,J= i,replace? n,max-args= P,max-procs= L= l? d,delimiter= a,arg-file= s= E= e? 0,null"
	case "parallel":
		return "+j,jobs= n= I="
	case "npx", "bunx", "uvx":
		return "+p,package= c,call= from= with= python="
	case "uv":
		return commonOptions + " w,with= with-editable= with-requirements= p,python= project= " +
			"directory= package= from= extra= group= env-file= index= " +
			"index-url="
	case "nohup", "command", "builtin", "setsid", "busybox", "unbuffer", "chronic", "taskset",
		"eval", "source", ".", "printf", "trap", "noglob", "nocorrect", "repeat":
		return "+"
	case "sshpass":
		return "+p= f="
	case "ssh":
		return "+b= c= D= E= e= F= I= i= J= L= l= m= O= o= p= R= S= W= w="
	case "read":
		return "p= d= n= t= u="
	case "python":
		return "+c= m= W= X= V,version h,help"
	case "node":
		return "+p,print e,eval= r,import,require= input-type= v,version h,help c,check test run="
	case "perl", "ruby":
		return "+E,e= i? I= M? m? r= F? x? v,V,version h,help c"
	case "php":
		return "+r= d= f= S= v,m,i,version h,help"
	case "lua", "osascript", "rscript":
		return "+e= l= v,version"
	case "tmux new":
		return "+s= n= t= c= e= F= l= p= x= y="
	case "tmux send":
		return "+t= N= c="
	case "screen":
		return "+S= p= c= t= h="
	case "tmux":
		return "+L= S= f= c="
	case "git":
		return "C= c= git-dir= work-tree= namespace="
	case "npm", "pnpm", "yarn", "bun":
		return "C,cwd,dir,prefix= w,workspace= F,filter= registry= tag= g,global f,force y,yes"
	case "docker", "podman", "kubectl", "helm":
		return "H,host= context= n,namespace= kubeconfig= config= f,force a,A,all v,volumes"
	case "gh":
		return "R,repo= b,body= t,title= y,yes f,force X,method= H,header= q,jq="
	case "aws":
		return "profile= region= output= query= endpoint-url= color= cli-read-timeout= cli-connect-timeout="
	case "make", "just":
		return "C,directory= f,justfile,makefile,file= n,just-print,dry-run j?"
	case "systemctl":
		return "s,signal= H= M= t,type= p,property="
	case "familiar":
		return "C,dir= socket= h,help v,version"
	}
	if IsShell(program) {
		return "+o= O= rcfile= init-file= version,help"
	}
	return commonOptions
}

func gitOptionsOf(verb string) string {
	switch verb {
	case "push":
		return "f,force force-if-includes,force-with-lease d,delete n,dry-run u,set-upstream " +
			"o,push-option= mirror"
	case "checkout", "switch":
		return "discard-changes,f,force b,B,c,C,orphan,create= p,patch"
	case "restore":
		return "S,staged W,worktree s,source="
	case "reset":
		return "hard merge keep soft mixed"
	case "clean":
		return "f,force n,dry-run e,exclude="
	case "branch":
		return "f,force d,delete D,delete+force m,move a,all r,remotes l,list contains= merged? " +
			"sort= format="
	case "commit", "tag", "merge", "stash":
		return "m,message= F,file= n,no-verify a,all f,force d,delete l,list"
	case "rm", "mv", "add", "worktree":
		return "f,force n,dry-run cached A,all"
	case "log", "show", "diff", "grep":
		return "S= G= e= grep= author= output= O,open-files-in-pager? ext-diff"
	case "apply", "am":
		return "p,strip= directory= stat,numstat,summary,check cached"
	case "clone":
		return "b,branch= depth= o= c= filter="
	case "config":
		return "f,file= l,get-all,get-regexp,list,get"
	case "archive":
		return "o,output="
	}
	return commonOptions
}
