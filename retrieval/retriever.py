"""An index as a LangChain retriever."""

from collections.abc import Sequence

from langchain_core.callbacks import (
    AsyncCallbackManagerForRetrieverRun,
    CallbackManagerForRetrieverRun,
)
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from langchain_core.runnables.config import run_in_executor

from retrieval.access import EVERYTHING, Access
from retrieval.index import Index


class ScopedRetriever(BaseRetriever):
    """`invoke(query, history=[…])` also takes the conversation so far, for follow-up questions."""

    index: Index
    scope: Sequence[str] = ()
    k: int = 3
    access: Access = EVERYTHING

    def _get_relevant_documents(
        self,
        query: str,
        *,
        run_manager: CallbackManagerForRetrieverRun,
        history: Sequence[str] = (),
    ) -> list[Document]:
        found = self.index.search(
            query, scope=self.scope, k=self.k, history=history, access=self.access
        )
        return [excerpt.to_document() for excerpt in found]

    async def _aget_relevant_documents(
        self,
        query: str,
        *,
        run_manager: AsyncCallbackManagerForRetrieverRun,
        history: Sequence[str] = (),
    ) -> list[Document]:
        search = self._get_relevant_documents
        return await run_in_executor(
            None, search, query, run_manager=run_manager.get_sync(), history=history
        )
