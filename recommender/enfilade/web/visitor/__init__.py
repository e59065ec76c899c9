"""The visitor's page, and the public reads that it makes."""

from fastapi import APIRouter

from enfilade.web.visitor import files, reads

router = APIRouter()
router.include_router(reads.router)
router.include_router(files.router)
