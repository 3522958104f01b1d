<test-run result="{{if .Failures}}Failed{{else}}Passed{{end}}">
{{range .Cases}}<test-case name="{{.Name}}" classname="Shop.CartTests" result={{if .Message}}"Failed"><failure><message>{{html .Message}}</message></failure>{{else}}"Passed">{{end}}</test-case>
{{end}}</test-run>
