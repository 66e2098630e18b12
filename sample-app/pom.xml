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

  <properties>
    <maven.deploy.skip>true</maven.deploy.skip>
    <maven.source.skip>true</maven.source.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <!-- A Page calls nothing outside the cluster, so the runtime may be trained on it. -->
    <reckon.runtime.examples>${project.basedir}/example.yaml</reckon.runtime.examples>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.reckon</groupId>
      <artifactId>reckon-spring-boot-starter</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework</groupId>
      <artifactId>spring-jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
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
    <dependency>
      <groupId>dev.reckon</groupId>
      <artifactId>reckon-dashboard</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <!-- For ArchetypeIT, so that the reactor builds it first. -->
    <dependency>
      <groupId>dev.reckon</groupId>
      <artifactId>reckon-archetype</artifactId>
      <version>${project.version}</version>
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

  <build>
    <finalName>sample-app</finalName>
    <plugins>
      <!-- First, since the runtime is made from its jar in the same phase. -->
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
            <!-- Both phases are the defaults, stated so that earlier ones do not need the plugin, which this reactor builds. -->
            <id>models</id>
            <phase>generate-sources</phase>
            <goals>
              <goal>models</goal>
            </goals>
          </execution>
          <execution>
            <phase>process-classes</phase>
            <goals>
              <goal>generate</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <!-- Most of these tests spend their time waiting for other processes. -->
          <forkCount>3</forkCount>
          <!-- The explorations take longest, and so start first. -->
          <runOrder>alphabetical</runOrder>
          <!-- For the tests that run Maven or Gradle. -->
          <systemPropertyVariables>
            <maven.home>${maven.home}</maven.home>
            <!-- With the mirrors in their place. The label makes a text of the list. -->
            <maven.repositories>repositories: ${project.remoteProjectRepositories}</maven.repositories>
            <project.version>${project.version}</project.version>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- On JDK 25, leaves target/runtime/run, which starts the operator as the image does. -->
    <profile>
      <id>runtime</id>
      <build>
        <plugins>
          <plugin>
            <groupId>dev.reckon</groupId>
            <artifactId>reckon-manifests</artifactId>
            <executions>
              <execution>
                <id>runtime</id>
                <phase>package</phase>
                <goals>
                  <goal>runtime</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- On JDK 25, builds the container image around that runtime. -->
    <profile>
      <id>image</id>
      <properties>
        <!-- dockerBuild loads it into the local engine, build pushes it, and buildTar writes a file. -->
        <image.goal>dockerBuild</image.goal>
        <maven.test.skip>true</maven.test.skip>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>dev.reckon</groupId>
            <artifactId>reckon-manifests</artifactId>
            <executions>
              <execution>
                <id>runtime</id>
                <phase>package</phase>
                <goals>
                  <goal>runtime</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>com.google.cloud.tools</groupId>
            <artifactId>jib-maven-plugin</artifactId>
            <version>3.5.2</version>
            <dependencies>
              <dependency>
                <groupId>com.google.cloud.tools</groupId>
                <artifactId>jib-layer-filter-extension-maven</artifactId>
                <version>0.3.0</version>
              </dependency>
            </dependencies>
            <configuration>
              <from>
                <image>${reckon.runtime.baseImage}</image>
              </from>
              <to>
                <image>reckon-sample:${project.version}</image>
              </to>
              <container>
                <entrypoint>/runtime/run</entrypoint>
                <user>65532:65532</user>
              </container>
              <extraDirectories>
                <paths>
                  <path>
                    <from>${project.build.directory}/runtime</from>
                    <into>/runtime</into>
                  </path>
                </paths>
                <permissions>
                  <permission>
                    <file>/runtime/run</file>
                    <mode>755</mode>
                  </permission>
                </permissions>
              </extraDirectories>
              <pluginExtensions>
                <!-- Leaves out Jib's own copy of the application. -->
                <pluginExtension>
                  <implementation>com.google.cloud.tools.jib.maven.extension.layerfilter.JibLayerFilterExtension</implementation>
                  <configuration implementation="com.google.cloud.tools.jib.maven.extension.layerfilter.Configuration">
                    <filters>
                      <filter>
                        <glob>/app/**</glob>
                      </filter>
                    </filters>
                  </configuration>
                </pluginExtension>
              </pluginExtensions>
            </configuration>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>${image.goal}</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
