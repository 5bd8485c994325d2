@echo off
rem Runs Lockstep from an unpacked archive. LOCKSTEP_JAVA_OPTIONS adds options for the JVM.
setlocal
set "java=java"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java"
if exist "%~dp0runtime\bin\java.exe" set "java=%~dp0runtime\bin\java"
set "memory="
if "%~1"=="studio" set "memory=-Xmx1750m"
if "%~1"=="lsp" set "memory=-Xmx1750m"
"%java%" "@%~dp0config\jvm.options" %memory% %LOCKSTEP_JAVA_OPTIONS% "-Dlockstep.root=%~dp0." -cp "%~dp0lib\lockstep.jar" dev.lockstep.cli.Main %*
exit /b %errorlevel%
