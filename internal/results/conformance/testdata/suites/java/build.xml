<project default="test">
  <target name="test">
    <junit failureproperty="failed" fork="true">
      <classpath path="target/test-classes:/usr/share/java/junit4.jar:/usr/share/java/hamcrest.jar"/>
      <formatter type="${formatter}" usefile="false"/>
      <formatter type="xml"/>
      <test name="shop.CartTest"/>
    </junit>
    <fail if="failed" message="Tests failed"/>
  </target>
</project>
