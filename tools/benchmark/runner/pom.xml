<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.reckon</groupId>
    <artifactId>reckon-benchmark</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>reckon-benchmark-runner</artifactId>
  <name>Reckon benchmark: runner</name>
  <description>Starts the contenders, measures them from outside and prints the tables.</description>

  <!-- Empty means the runner's default. -->
  <properties>
    <scenario/>
    <contenders/>
    <runs/>
    <pages/>
    <jvmFlags/>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.reckon</groupId>
      <artifactId>reckon-testkit</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.6.4</version>
        <executions>
          <execution>
            <phase>verify</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${project.basedir}/../run</executable>
              <environmentVariables>
                <JAVA_HOME>${java.home}</JAVA_HOME>
              </environmentVariables>
              <arguments>
                <argument>-Dscenario=${scenario}</argument>
                <argument>-Dcontenders=${contenders}</argument>
                <argument>-Druns=${runs}</argument>
                <argument>-Dpages=${pages}</argument>
                <argument>-DjvmFlags=${jvmFlags}</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
