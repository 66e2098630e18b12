<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.reckon</groupId>
    <artifactId>reckon-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>sample-app</artifactId>
  <name>Reckon sample app</name>
  <description>Three small operators: the tutorial and the demo.</description>

  <dependencies>
    <dependency>
      <groupId>dev.reckon</groupId>
      <artifactId>reckon-spring-boot-starter</artifactId>
    </dependency>
    <!-- Not test-scoped, because the demo starts its control plane. -->
    <dependency>
      <groupId>dev.reckon</groupId>
      <artifactId>reckon-testkit</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-test</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>sample-app</finalName>
    <plugins>
      <plugin>
        <groupId>dev.reckon</groupId>
        <artifactId>reckon-manifests</artifactId>
        <version>${project.version}</version>
        <configuration>
          <outputDirectory>${project.basedir}/../deploy/generated</outputDirectory>
          <name>reckon-sample</name>
          <watchedNamespaces>default</watchedNamespaces>
        </configuration>
        <executions>
          <execution>
            <!-- The default, stated so that earlier phases do not need the plugin, which this reactor builds. -->
            <phase>process-classes</phase>
            <goals>
              <goal>generate</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-maven-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>repackage</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Off in the demo, which would otherwise wait for Playwright's large download. -->
    <profile>
      <id>browser-tests</id>
      <activation>
        <activeByDefault>true</activeByDefault>
      </activation>
      <dependencies>
        <dependency>
          <groupId>dev.reckon</groupId>
          <artifactId>reckon-dashboard</artifactId>
          <version>${project.version}</version>
          <type>test-jar</type>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>com.microsoft.playwright</groupId>
          <artifactId>playwright</artifactId>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>com.deque.html.axe-core</groupId>
          <artifactId>playwright</artifactId>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
    <profile>
      <id>demo</id>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <version>3.5.1</version>
            <executions>
              <execution>
                <id>demo</id>
                <phase>process-classes</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${java.home}/bin/java</executable>
                  <arguments>
                    <argument>-XX:TieredStopAtLevel=1</argument>
                    <argument>-classpath</argument>
                    <classpath/>
                    <argument>dev.reckon.sample.SampleApplication</argument>
                    <argument>--spring.profiles.active=demo</argument>
                  </arguments>
                  <!-- Ctrl-C and kill are the normal ways to end it. -->
                  <successCodes>0,130,143</successCodes>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
