#set($d = '$')
#set($name = $artifactId.toLowerCase().replaceAll("[^a-z0-9]+", "-"))
<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.springframework.boot</groupId>
    <artifactId>spring-boot-starter-parent</artifactId>
    <version>%%spring-boot.version%%</version>
    <relativePath/>
  </parent>

  <groupId>${groupId}</groupId>
  <artifactId>${artifactId}</artifactId>
  <version>${version}</version>

  <properties>
    <reckon.version>%%project.version%%</reckon.version>
    <!-- The name of the chart, the Deployment and its account, and that of the image. -->
    <reckon.manifests.name>${name}</reckon.manifests.name>
    <reckon.manifests.image>${name}</reckon.manifests.image>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.reckon</groupId>
      <artifactId>reckon-spring-boot-starter</artifactId>
      <version>${d}{reckon.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.reckon</groupId>
      <artifactId>reckon-testkit</artifactId>
      <version>${d}{reckon.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-test</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-maven-plugin</artifactId>
      </plugin>
      <plugin>
        <groupId>dev.reckon</groupId>
        <artifactId>reckon-manifests</artifactId>
        <version>${d}{reckon.version}</version>
        <executions>
          <execution>
            <goals>
              <goal>models</goal>
              <goal>generate</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <skipITs>${d}{skipTests}</skipITs>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>image</id>
      <properties>
        <!-- dockerBuild loads it into the local engine, build pushes it, and buildTar writes a file. -->
        <image.goal>dockerBuild</image.goal>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>com.google.cloud.tools</groupId>
            <artifactId>jib-maven-plugin</artifactId>
            <version>3.5.2</version>
            <configuration>
              <from>
                <image>eclipse-temurin:25-jre</image>
              </from>
              <to>
                <image>${d}{reckon.manifests.image}:${d}{project.version}</image>
              </to>
              <container>
                <user>65532:65532</user>
              </container>
            </configuration>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>${d}{image.goal}</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
