<?xml version="1.0" encoding="UTF-8"?>
<!-- What a user starts from. NewProjectIT fills in the names in capitals. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.springframework.boot</groupId>
    <artifactId>spring-boot-starter-parent</artifactId>
    <version>BOOT_VERSION</version>
    <relativePath/>
  </parent>

  <groupId>com.example</groupId>
  <artifactId>pages</artifactId>
  <version>1</version>

  <dependencies>
    <dependency>
      <groupId>dev.reckon</groupId>
      <artifactId>RECKON_ARTIFACT</artifactId>
      <version>RECKON_VERSION</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
