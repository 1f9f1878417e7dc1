# CPack's own xz looks back only 8 MiB, and so would store the code that both programs share twice.
cmake_path(GET CPACK_TEMPORARY_DIRECTORY PARENT_PATH staging)
set(CPACK_EXTERNAL_BUILT_PACKAGES ${staging}/${CPACK_PACKAGE_FILE_NAME}.tar.xz)
execute_process(COMMAND tar --create --file ${CPACK_EXTERNAL_BUILT_PACKAGES} --owner=0 --group=0
                        "--use-compress-program=xz --lzma2=dict=32MiB" ${CPACK_PACKAGE_FILE_NAME}
                WORKING_DIRECTORY ${staging} COMMAND_ERROR_IS_FATAL ANY)
