<testsuite name="shop" tests="{{len .Cases}}" failures="{{len .Failures}}">
{{range .Cases}}<testcase classname="shop.CartTest" name="{{.Name}}" time="1">{{if .Message}}<failure>{{html .Message}}</failure>{{end}}</testcase>
{{end}}</testsuite>
