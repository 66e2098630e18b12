<?xml version="1.0" encoding="UTF-8"?>
<archetype-descriptor xmlns="https://maven.apache.org/plugins/maven-archetype-plugin/archetype-descriptor/1.1.0" name="reckon-archetype">
  <requiredProperties>
    <requiredProperty key="kind">
      <validationRegex>[A-Z][A-Za-z0-9]{0,50}</validationRegex>
    </requiredProperty>
    <requiredProperty key="apiGroup">
      <validationRegex>[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)+</validationRegex>
    </requiredProperty>
    <!-- The name of a file that starts with a dot, which the archetype plugin would leave out. -->
    <requiredProperty key="dot">
      <defaultValue>.</defaultValue>
    </requiredProperty>
  </requiredProperties>
  <fileSets>
    <fileSet filtered="true" packaged="true" encoding="UTF-8">
      <directory>src/main/java</directory>
      <includes>
        <include>*.java</include>
      </includes>
    </fileSet>
    <fileSet filtered="true" packaged="true" encoding="UTF-8">
      <directory>src/test/java</directory>
      <includes>
        <include>*.java</include>
      </includes>
    </fileSet>
    <fileSet filtered="true" encoding="UTF-8">
      <directory/>
      <includes>
        <include>README.md</include>
        <include>example.yaml</include>
        <include>__dot__gitignore</include>
        <include>src/main/resources/**</include>
        <include>src/main/crds/**</include>
      </includes>
    </fileSet>
  </fileSets>
</archetype-descriptor>
