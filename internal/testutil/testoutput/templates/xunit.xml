<assemblies>
<assembly>
{{range .Cases}}<test name="Shop.CartTests.{{.Name}}" type="Shop.CartTests" result={{if .Message}}"Fail"><failure><message>{{html .Message}}</message></failure>{{else}}"Pass">{{end}}</test>
{{end}}</assembly>
</assemblies>
